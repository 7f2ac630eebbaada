"""What the tags of three families of analysers mean in Universal Dependencies."""

PARTS_OF_SPEECH = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
_CASES = "Abe Abl Acc Ade All Apr Car Com Dat Egr Ela Ess Gen Ill Ine Ins Lat Loc Nom Par Prl Ter Tra Voc".split()  # noqa: SIM905
_NUMBERS = {"Sg": "Sing", "Du": "Dual", "Pl": "Plur"}
_AGREEMENT = [(f"{tag}{person}", number, person) for tag, number in _NUMBERS.items() for person in "123"]

_GIELLA = {
    "N": "NOUN", "A": "ADJ", "V": "VERB", "Prop": "PROPN", "Pcle": "PART", "Interj": "INTJ", "CC": "CCONJ",
    "CS": "SCONJ", "CLB": "PUNCT", "Po": "ADP AdpType=Post", "Pr": "ADP AdpType=Prep",
    **{case: f"Case={case}" for case in _CASES},
    "Prp": "Case=Prp", "Cns": "Case=Cns", "Cmpr": "Case=Cmp", "SP": "Number=Plur,Sing",
    **{tag: f"Number={number}" for tag, number in _NUMBERS.items()},
    **{
        prefix + tag: f"Number{layer}={number} Person{layer}={person}"
        for prefix, layer in {"": "", "Px": "[psor]", "Sc": "[subj]", "Oc": "[obj]"}.items()
        for tag, number, person in _AGREEMENT
    },
    **{
        tag: f"Mood={mood} VerbForm=Fin"
        for tag, mood in {
            "Ind": "Ind", "Imprt": "Imp", "Cond": "Cnd", "Pot": "Pot", "Conj": "Sub", "Opt": "Opt", "Des": "Des",
            "Prec": "Prec",
        }.items()
    },
    "Prs": "Tense=Pres", "Prt": "Tense=Past", "Prt1": "Tense=Past", "Prt2": "Tense=Past", "Fut": "Tense=Fut",
    "ConNeg": "Connegative=Yes", "ConNegII": "Connegative=Yes", "Neg": "Polarity=Neg",
    "Inf": "VerbForm=Inf", "Ger": "VerbForm=Conv", "Actio": "VerbForm=Ger", "Sup": "VerbForm=Sup",
    "VGen": "Case=Gen VerbForm=Ger", "VAbess": "Case=Abe VerbForm=Ger", "PrfPrc": "Aspect=Perf VerbForm=Part",
    "PrsPrc": "Tense=Pres VerbForm=Part", "PrsPtc": "Tense=Pres VerbForm=Part", "PastPtc": "Tense=Past VerbForm=Part",
    "Act": "Voice=Act", "Pass": "Voice=Pass", "Der/PassL": "Voice=Pass", "Der/PassS": "Voice=Pass",
    "Def": "Definite=Def", "Indef": "Definite=Ind", "Comp": "Degree=Cmp", "Superl": "Degree=Sup",
    "Pers": "PronType=Prs", "Dem": "PronType=Dem", "Interr": "PronType=Int", "Rel": "PronType=Rel",
    "Recipr": "PronType=Rcp", "Refl": "Reflex=Yes", "Card": "NumType=Card", "Ord": "NumType=Ord",
    "Clt/Add": "Clitic=Add", "Relat": "NounType=Relat", "NomAg": "Nomzr=Ag", "ABBR": "Abbr=Yes",
}  # fmt: skip

_OMORFI = {
    **{f"UPOS={pos}": pos for pos in PARTS_OF_SPEECH},
    **{f"CASE={case}": f"Case={case}" for case in _CASES},
    **{f"NUM={tag}": f"Number={number}" for tag, number in _NUMBERS.items()},
    **{f"PERS={tag}": f"Number={number} Person={person}" for tag, number, person in _AGREEMENT},
    **{f"POSS={tag}": f"Number[psor]={number} Person[psor]={person}" for tag, number, person in _AGREEMENT},
    **{f"CLIT={clitic}": f"Clitic={clitic}" for clitic in ("Han", "Ka", "Kaan", "Kin", "Ko", "Pa", "S")},
    **{f"PRONTYPE={kind}": f"PronType={kind}" for kind in ("Dem", "Ind", "Int", "Prs", "Rel")},
    "PERS=SG0": "Number=Sing Person=0", "POSS=3": "Person[psor]=3", "PRONTYPE=REC": "PronType=Rcp",
    "MOOD=INDV": "Mood=Ind VerbForm=Fin", "MOOD=IMPV": "Mood=Imp VerbForm=Fin", "MOOD=COND": "Mood=Cnd VerbForm=Fin",
    "MOOD=POTN": "Mood=Pot VerbForm=Fin", "TENSE=PRESENT": "Tense=Pres", "TENSE=PAST": "Tense=Past",
    "VOICE=ACT": "Voice=Act", "VOICE=PSS": "Voice=Pass", "NEG=CON": "Connegative=Yes",
    "SUBCAT=NEG": "Polarity=Neg VerbForm=Fin", "SUBCAT=REFLEXIVE": "Reflex=Yes",
    "INF=A": "InfForm=1 VerbForm=Inf", "INF=E": "InfForm=2 VerbForm=Inf", "INF=MA": "InfForm=3 VerbForm=Inf",
    "PCP=VA": "PartForm=Pres VerbForm=Part", "PCP=NUT": "PartForm=Past VerbForm=Part",
    "PCP=AGENT": "PartForm=Agt VerbForm=Part", "PCP=NEG": "PartForm=Neg VerbForm=Part",
    "CMP=POS": "Degree=Pos", "CMP=CMP": "Degree=Cmp", "CMP=SUP": "Degree=Sup",
    "NUMTYPE=CARD": "NumType=Card", "NUMTYPE=ORD": "NumType=Ord", "ADPTYPE=POST": "AdpType=Post",
    "ADPTYPE=PREP": "AdpType=Prep", "ABBR=ACRONYM": "Abbr=Yes", "ABBR=ABBREVIATION": "Abbr=Yes",
}  # fmt: skip

# Only the tags that are not Giella's in lower case.
_APERTIUM = {
    "np": "PROPN", "prn": "PRON", "vblex": "VERB", "vbser": "AUX", "vbhaver": "AUX", "vbmod": "AUX", "vaux": "AUX",
    "cnjcoo": "CCONJ", "cnjsub": "SCONJ", "ij": "INTJ", "post": "ADP AdpType=Post", "sent": "PUNCT", "cm": "PUNCT",
    "p1": "Person=1", "p2": "Person=2", "p3": "Person=3", "m": "Gender=Masc", "f": "Gender=Fem", "nt": "Gender=Neut",
    "pres": "Tense=Pres", "past": "Tense=Past", "pri": "Mood=Ind Tense=Pres VerbForm=Fin",
    "imp": "Mood=Imp VerbForm=Fin", "pp": "Tense=Past VerbForm=Part",
}  # fmt: skip

# A tag in lower case, and the part of speech and features that it sets.
MEANING_OF_TAG = {
    tag.lower(): meaning
    for table in ({pos: pos for pos in PARTS_OF_SPEECH}, _GIELLA, _OMORFI, _APERTIUM)
    for tag, meaning in table.items()
}
