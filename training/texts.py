"""The data folder's running text and word counts, as plain lines, by language and source."""

import csv
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from lxml import etree, html

from transforms.profile import load_profile
from transforms.text.folding import fold

Sources = dict[str, list[str]]
_WORD = re.compile(r"[^\W\d_]+")
_MAORI_WORD = load_profile().word


def lines_of(*files: Path) -> list[str]:
    return [line.strip() for file in files for line in file.read_text("utf-8-sig").splitlines() if line.strip()]


def maori_share(line: str) -> float:
    words = _WORD.findall(fold(line))
    return sum(bool(_MAORI_WORD.fullmatch(word)) for word in words) / max(len(words), 1)


def _mostly_maori(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(line.split()) for line in lines if maori_share(line) >= 0.85))


def _udhr(data: Path, key: str) -> list[str]:
    return [
        para.text for para in etree.parse(data / f"languages/udhr/udhr_{key}.xml").iterfind(".//{*}para") if para.text
    ]


def _treebank(data: Path, name: str) -> list[str]:
    lines = lines_of(*sorted((data / "annotated" / name).glob("*.conllu")))
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def _acts(data: Path) -> list[str]:
    lines = lines_of(*sorted((data / "maori/legislation-md").glob("*.md")))
    return [re.sub(r"\]\[\d+\]|[*#\[\]\\]", "", line).strip() for line in lines if "http" not in line]


def hansard(data: Path) -> list[str]:
    with open(data / "maori/hansard/hansardreomāori.csv", encoding="utf-8", newline="") as rows:
        return _mostly_maori(row["text"] for row in csv.DictReader(rows))


def maori(data: Path) -> Sources:
    folder, other = data / "maori", data / "languages"
    with zipfile.ZipFile(next((folder / "bible").glob("*.zip"))) as archive:
        verses = etree.fromstring(archive.read(archive.namelist()[0])).itertext("VERS")
    teaching = lines_of(*sorted(file for file in (folder / "cs-unplugged").rglob("*") if file.is_file()))
    licence = html.fromstring((folder / "creative-commons/mri-by-nc-sa_4.0.html").read_text("utf-8")).text_content()
    sib = [line.split("\t")[-1] for line in lines_of(*sorted((other / "sib200/mri_Latn").glob("*.tsv")))]
    return {
        "hansard": hansard(data),
        "bible": _mostly_maori(verses),
        "oldi-seed": lines_of(folder / "oldi-seed/mri_Latn"),
        "nzetc": _mostly_maori(next((folder / "nzetc").glob("*.txt")).read_text("utf-8").split("\n\n")),
        "wikipedia": _mostly_maori(lines_of(folder / "wikipedia/mi-wp-min-500-text-only.txt")),
        "cs-unplugged": _mostly_maori(re.sub(r"\{.*?\}|^msgstr", "", line) for line in teaching),
        "interface-text": _mostly_maori(lines_of(*sorted((folder / "interface-text").glob("*.txt")))),
        "creative-commons": _mostly_maori(licence.splitlines()),
        "legislation": _mostly_maori(line for line in _acts(data) if len(line.split()) >= 8),
        "flores": list(dict.fromkeys([*lines_of(other / "flores200/mri_Latn.devtest"), *sib])),
        "ntrex": lines_of(other / "ntrex/newstest2019-ref.mri.txt"),
        "lingua": lines_of(other / "lingua/sentences/mi.txt"),
        "tatoeba": lines_of(other / "tatoeba/tatoeba-test-v2021-08-07.mri"),
        "udhr": _udhr(data, "069"),
    }


def all_languages(data: Path) -> dict[str, Sources]:
    folder = data / "languages"
    texts: dict[str, Sources] = {"mi": maori(data)}

    def add(source: str, pattern: str, **names: str) -> None:
        for code, name in names.items():
            lines = _udhr(data, name) if source == "udhr" and not pattern else lines_of(folder / pattern.format(name))
            texts.setdefault(code.replace("_", "-"), {})[source] = lines

    flores = {"en": "eng", "fj": "fij", "fi": "fin", "id": "ind", "kam": "kam", "lus": "lus", "sm": "smo", "sw": "swh"}
    add("flores", "flores200/{}_Latn.devtest", **flores, ms="zsm")
    add("flores", "flores200/{}.devtest", ru="rus_Cyrl")
    add("flores", "more/{}.machine-romanised.txt", ja_Latn="jpn_Latn")
    ntrex = {"fj": "fij", "fi": "fin", "id": "ind", "ms": "msa", "ru": "rus", "sm": "smo", "sw": "swa", "ty": "tah"}
    add("ntrex", "ntrex/newstest2019-ref.{}.txt", **ntrex, to="ton")
    add("ntrex", "ntrex/newstest2019-src.{}.txt", en="eng")
    add("lingua", "lingua/sentences/{}.txt", **{code: code for code in ("en", "fi", "id", "ms", "ru", "sw", "tl")})
    udhr = {"en": "eng", "fj": "fij", "fi": "fin", "id": "ind", "lus": "lus", "ms": "mly_latn", "niu": "niu"}
    add("udhr", "", **udhr, ru="rus", se="sme", sm="smo", sw="swh", ty="tah", to="ton")
    add("udhr", "udhr/{}-first-25-paragraphs.txt", rar="rar")
    add("tatoeba", "tatoeba/tatoeba-test-v2021-08-07.{}", en="eng")
    add("laieikawai", "more/{}-laieikawai.txt", haw="haw")
    add("nakagawa", "more/{}-nakagawa-examples.txt", ja_Latn="jpn_Latn")
    add("kieviet", "more/{}-kieviet-examples.txt", rap="rap")
    add("oldi-seed", "../maori/oldi-seed/{}", en="eng_Latn")
    texts["en"]["legislation"] = list(dict.fromkeys(line for line in _acts(data) if maori_share(line) < 0.3))
    for code, treebank in {
        "kpv": "ud_kpv_lattice",
        "myv": "ud_myv_jr",
        "se": "ud_sme_giella",
        "fi": "ud_fi_tdt",
    }.items():
        texts.setdefault(code, {})["ud"] = _treebank(data, treebank)
    return texts


def word_counts(data: Path) -> dict[str, dict[str, Counter[str]]]:
    folder = data / "maori/lexicon"
    lists: dict[str, dict[str, Counter[str]]] = {}
    for code in ("fj", "haw", "mi", "sm", "to"):
        text = (folder / f"unilex-frequency/{code}.txt").read_text("utf-8")
        size = int(re.findall(r"Corpus-Size: (\d+)", text)[0])
        per_billion = re.findall(r"^(\S+)\t(\d+)$", text, re.MULTILINE)
        lists[code] = {"unilex": Counter({word: max(1, round(int(rate) * size / 1e9)) for word, rate in per_billion})}
    rows = [line.split("\t") for line in lines_of(folder / "haw-freqlist.txt")]
    lists["haw"]["hawaiian-corpus"] = Counter(
        {row[1]: int(row[0]) for row in rows if len(row) == 2 and int(row[0]) > 2}
    )
    rows = [line.split("\t") for line in lines_of(folder / "rar-wordlist.tsv")]
    lists["rar"] = {"keyman": Counter({row[0]: int(row[1]) for row in rows})}
    return lists


def dictionary(data: Path) -> list[str]:
    return lines_of(data / "maori/lexicon/mi_NZ.dic")[1:]


def place_names(data: Path) -> list[str]:
    with open(data / "maori/gazetteer/aotearoa-nz.csv", encoding="utf-8", newline="") as rows:
        return [row["name"] for row in csv.DictReader(rows)]
