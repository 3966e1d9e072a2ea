"""The headings of a lesson's parts, in the languages that have them."""

from typing import NamedTuple


class Headings(NamedTuple):
    idea: str
    example: str
    misconception: str
    further: str


_BY_LANGUAGE = {
    "English": Headings("The idea", "An example", "A common misconception", "Going further"),
    "Spanish": Headings("La idea", "Un ejemplo", "Un error frecuente", "Un paso más"),
    "French": Headings("L'idée", "Un exemple", "Une idée fausse courante", "Pour aller plus loin"),
    "German": Headings("Die Idee", "Ein Beispiel", "Ein häufiger Irrtum", "Ein Schritt weiter"),
    "Italian": Headings("L'idea", "Un esempio", "Un errore comune", "Un passo avanti"),
    "Portuguese": Headings("A ideia", "Um exemplo", "Um erro comum", "Um passo adiante"),
    "Russian": Headings("Идея", "Пример", "Частое заблуждение", "Идём дальше"),
    "Chinese": Headings("概念", "例子", "常见误解", "进一步"),
    "Japanese": Headings("考え方", "例", "よくある誤解", "さらに詳しく"),
}


def headings_in(language: str) -> Headings:
    return _BY_LANGUAGE.get(language, _BY_LANGUAGE["English"])
