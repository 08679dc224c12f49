"""Words that forbid or warn, in some thirty languages. Model-written, from general knowledge."""

import re
import unicodedata
from typing import NamedTuple

from sightline.grammar import words

# With no accents, in lower case. A word that is also a common preposition elsewhere is left out.
_SPACED = r"""
    nicht nie niemals kein\w* ohne (ver)?meid\w* vorsicht achtung fern verboten umgeh\w*
    niet nooit geen zonder (ver)?mijd\w* opgelet
    ikke inte ej aldri\w* uden uten utan undga unnga undvik\w* ala alaka ilman valta\w*
    pas jamais sans evit\w* attention interdit\w* loin contourn\w*
    nunca sin cuidado prohibid\w* lejos nao sem longe proibid\w*
    non mai senza attenzione attent[oa] lontano vietat\w* nu fara
    bez nigdy unik\w* omi[jn]\w* uwaga uwazaj nikdy vyhn\w* pozor nem nelkul kerul\w*
    degil \w+m[ae]den \w+madan (git|gir|gec|yaklas)m[ae] kacin\w* uzak dikkat
    tidak jangan bukan tanpa hindari awas khong dung tranh
    не нет ни без нельзя избег\w* уника\w* обход\w* осторожно обережно
    μην? δεν οχι χωρις αποφυγ\w* προσοχη
    لا ليس بدون دون و?تجنب\w* احذر לא בלי הימנע नहीं मत बिना बचो बचें
""".split()  # noqa: SIM905
_UNSPACED = r"""
    不 别 別 勿 避 禁止 远离 遠離 绕开 小心 注意 ない ずに ダメ
    않 말고 마세요 피해 피하 조심 ไม่ อย่า เลี่ยง
""".split()  # noqa: SIM905


def _bare(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.lower())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


# The "no" of Portuguese is "in the", and follows the noun that it places.
_ENGLISH = rf"(?!no (quarto|escritorio|corredor|chao|banheiro|canto)\b|w\b)({words.WARNINGS})"
_NEGATION = re.compile(
    rf"(?<!\w)({'|'.join(map(_bare, _SPACED))}|{_ENGLISH})(?!\w)|{'|'.join(_UNSPACED)}"
)


class Negation(NamedTuple):
    word: str
    rest: str  # of its clause


def negation_in(clause: str) -> Negation | None:
    found = _NEGATION.search(_bare(clause))
    return Negation(found[0], found.string[found.end() :]) if found else None
