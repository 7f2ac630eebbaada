<?xml version="1.0" encoding="UTF-8"?>
<alto>
<Layout>
<Page ID="P1" PHYSICAL_IMG_NR="1">
<PrintSpace>
<TextBlock ID="P1_TB1">
  <TextLine><String ID="W1" CONTENT="HE" WC="0.9"/><SP/><String ID="W2" CONTENT="HUI" WC="0.9"/><SP/><String ID="W3" CONTENT="NUI." WC="0.9"/></TextLine>
</TextBlock>
<TextBlock ID="P1_TB2">
  <TextLine><String ID="W4" CONTENT="E" WC="0.9"/><SP/><String ID="W5" CONTENT="hoa" WC="0.9"/><SP/><String ID="W6" CONTENT="ma," WC="0.9"/><SP/><String ID="W7" CONTENT="tena" WC="0.9"/><SP/><String ID="W8" CONTENT="koutou." WC="0.9"/><SP/><String ID="W9" CONTENT="Kua" WC="0.9"/><SP/><String ID="W10" CONTENT="tu" WC="0.9"/><SP/><String ID="W11" CONTENT="te" WC="0.9"/><SP/><String ID="W12" CONTENT="hui" WC="0.9"/><SP/><String ID="W13" CONTENT="nui" WC="0.9"/><SP/><String ID="W14" CONTENT="ki" WC="0.9"/><SP/><String ID="W15" CONTENT="Wai" SUBS_TYPE="HypPart1" SUBS_CONTENT="Waitangi" WC="0.9"/><HYP CONTENT="-"/></TextLine>
  <TextLine><String ID="W16" CONTENT="tangi" SUBS_TYPE="HypPart2" SUBS_CONTENT="Waitangi" WC="0.9"/><SP/><String ID="W17" CONTENT="i" WC="0.9"/><SP/><String ID="W18" CONTENT="tenei" WC="0.9"/><SP/><String ID="W19" CONTENT="marama." WC="0.9"/><SP/><String ID="W20" CONTENT="I" WC="0.9"/><SP/><String ID="W21" CONTENT="haere" WC="0.9"/><SP/><String ID="W22" CONTENT="mai" WC="0.9"/><SP/><String ID="W23" CONTENT="nga" WC="0.9"/><SP/><String ID="W24" CONTENT="rangatira" WC="0.9"/><SP/><String ID="W25" CONTENT="o" WC="0.9"/></TextLine>
  <TextLine><String ID="W26" CONTENT="nga" WC="0.9"/><SP/><String ID="W27" CONTENT="iwi" WC="0.9"/><SP/><String ID="W28" CONTENT="katoa" WC="0.9"/><SP/><String ID="W29" CONTENT="ki" WC="0.9"/><SP/><String ID="W30" CONTENT="te" WC="0.9"/><SP/><String ID="W31" CONTENT="whakarongo" WC="0.9"/><SP/><String ID="W32" CONTENT="ki" WC="0.9"/><SP/><String ID="W33" CONTENT="nga" WC="0.9"/><SP/><String ID="W34" CONTENT="korero" WC="0.9"/><SP/><String ID="W35" CONTENT="mo" WC="0.9"/><SP/><String ID="W36" CONTENT="te" WC="0.9"/></TextLine>
  <TextLine><String ID="W37" CONTENT="whenua." WC="0.9"/><SP/><String ID="W38" CONTENT="I" WC="0.9"/><SP/><String ID="W39" CONTENT="te" WC="0.9"/><SP/><String ID="W40" CONTENT="ata" WC="0.9"/><SP/><String ID="W41" CONTENT="ka" WC="0.9"/><SP/><String ID="W42" CONTENT="hoe" WC="0.9"/><SP/><String ID="W43" CONTENT="nga" WC="0.9"/><SP/><String ID="W44" CONTENT="waka" WC="0.9"/><SP/><String ID="W45" CONTENT="ki" WC="0.9"/><SP/><String ID="W46" CONTENT="te" WC="0.9"/><SP/><String ID="W47" CONTENT="motu," WC="0.9"/><SP/><String ID="W48" CONTENT="a" WC="0.9"/><SP/><String ID="W49" CONTENT="i" WC="0.9"/><SP/><String ID="W50" CONTENT="te" WC="0.9"/></TextLine>
  <TextLine><String ID="W51" CONTENT="ahiahi" WC="0.9"/><SP/><String ID="W52" CONTENT="ka" WC="0.9"/><SP/><String ID="W53" CONTENT="hoki" WC="0.9"/><SP/><String ID="W54" CONTENT="mai" WC="0.9"/><SP/><String ID="W55" CONTENT="ki" WC="0.9"/><SP/><String ID="W56" CONTENT="uta." WC="0.9"/><SP/><String ID="W57" CONTENT="Ka" WC="0.9"/><SP/><String ID="W58" CONTENT="nui" WC="0.9"/><SP/><String ID="W59" CONTENT="te" WC="0.9"/><SP/><String ID="W60" CONTENT="pai" WC="0.9"/><SP/><String ID="W61" CONTENT="o" WC="0.9"/><SP/><String ID="W62" CONTENT="te" WC="0.9"/><SP/><String ID="W63" CONTENT="mana" SUBS_TYPE="HypPart1" SUBS_CONTENT="manaaki" WC="0.9"/><HYP CONTENT="-"/></TextLine>
  <TextLine><String ID="W64" CONTENT="aki" SUBS_TYPE="HypPart2" SUBS_CONTENT="manaaki" WC="0.9"/><SP/><String ID="W65" CONTENT="a" WC="0.9"/><SP/><String ID="W66" CONTENT="te" WC="0.9"/><SP/><String ID="W67" CONTENT="tangata" WC="0.9"/><SP/><String ID="W68" CONTENT="whenna" WC="0.9"/><SP/><String ID="W69" CONTENT="i" WC="0.9"/><SP/><String ID="W70" CONTENT="nga" WC="0.9"/><SP/><String ID="W71" CONTENT="manuhiri." WC="0.9"/></TextLine>
</TextBlock>
</PrintSpace>
</Page>
</Layout>
</alto>
