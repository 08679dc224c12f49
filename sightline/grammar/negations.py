"""Words that forbid or warn, in some thirty languages. Model-written, from general knowledge."""

import re
import unicodedata
from collections.abc import Iterator

from sightline.grammar import words
from sightline.grammar.nouns import is_misspelt_warning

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
    不 别 別 勿 避け 避 禁止 远离 遠離 绕开 小心 注意 ない ずに ダメ
    않 말고 마세요 피해 피하 조심 ไม่ อย่า เลี่ยง
""".split()  # noqa: SIM905
# Those that follow what they forbid: Turkish, Hindi, Japanese and Korean.
_PUT_LAST = (
    r"degil|\w+m[ae]d[ae]n|(git|gir|gec|yaklas)m[ae]|kacin\w*|uzak"
    r"|[\u0900-\u097f\u3040-\u30ff\uac00-\ud7af]+|避け"
)

# English idioms in which such a word forbids nothing.
_HARMLESS = r"""
    (don'?t|do\ not)\ (forget|worry|mind|suppose|rush|hurry|dawdle|delay)|(would|do)\ you\ mind
  | ^\W*mind(?=\ \w+ing)|if\ (you|it's|it\ is|that's)(\ (don'?t|wouldn'?t|are|is|not|too))*
    (\ |')(mind|can|could|would|will|please|like|d|ok|okay|free|possible|trouble|much|have|get)
  | if\ (possible|you'd)|(wonder\w*|great|nice|good|appreciate\ it)\ if
  | (check|see|out|tell\ (me|us)|know|ask|look|confirm|report|sure|curious)\ if|or\ not
  | no\ (rush|hurry|worries|problem|idea)|why\ (don'?t\ you|not)|(won'?t|can'?t|couldn'?t)\ you
  | (i|we)\ (can'?t|cannot|don'?t|do\ not)\ (find|remember|recall|know)|not\ sure
  | (find|pick|point|check|figure|work|single|seek|scout|scope|map|sniff|hang|help\ me)\ out
  | (head|go|set|nip|pop|run|trot|toddle|scoot|trundle|roll|drive|wander|step|get|move|clear|start
    |finish|kick|be|take\ yourself)\w*\ (off|out)(?=\ (to|toward|into|at|by|with|and)|\W*$)
  | (head|go|get|step|come|drive|roll|clear|back|yourself)\ (out|outside)\ of
  | off\ you\ go|(^\W*|then\ )off\ to|set\ (off|out)\ from|off\ to\ (the|your)\ (left|right)
  | (right|straight|far|f[au]rthe(r|st)|how\ far)\ (away|off)|(is|that's|one)\ far\ from
  | keep(ing)?\ (going|on|moving|driving|walking|an\ eye|watch|me|still)|(i|we)\ keep
"""


def folded(text: str) -> str:
    """In lower case, with no accents, and with plain apostrophes."""
    decomposed = unicodedata.normalize("NFKD", re.sub("[\u2018\u2019]", "'", text).lower())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


# The "no" of Portuguese is "in the", and follows the noun that it places.
_ENGLISH = rf"(?!no (quarto|escritorio|corredor|chao|banheiro|canto)\b|w\b)({words.WARNINGS})"
_ENGLISH += r"|a miss|alone|well clear"
_NEGATION = re.compile(
    rf"(?<!\w)({'|'.join(map(folded, _SPACED))}|{_ENGLISH})(?!\w)|{'|'.join(_UNSPACED)}"
)
_IDIOM = re.compile(rf"(?<!\w)({_HARMLESS})(?!\w)", re.VERBOSE)


def negations_in(text: str) -> Iterator[re.Match[str]]:
    """Of a sentence that is `folded`."""
    idioms = [range(*found.span()) for found in _IDIOM.finditer(text)]
    slips = (word for word in re.finditer(r"\w{5,}", text) if is_misspelt_warning(word[0]))
    for found in (*_NEGATION.finditer(text), *slips):
        if not any(found.start() in idiom for idiom in idioms):
            yield found


def is_put_last(negation: str) -> bool:
    return bool(re.fullmatch(_PUT_LAST, negation))
