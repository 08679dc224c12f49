"""The words that people stop a robot with, and finding them in text of any length or script.

Text is first made plain: lower case, no accents, and each foreign or mistyped word as English.
"""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import OSA

_TASK = (
    r"((the|this|that|your|my) )?(current |last )?"
    r"(mission|task|errand|job|instruction|order|trip|goal|command|navigation)"
)
_MOTION = r"(all )?(mov(e|ing|ement)|driv(e|ing)|go(ing)?|roll(ing)?|motion)"
_HERE = (
    r"(right )?(there|here|where you are)|in (place|position|your tracks)|on the spot|dead|still"
    r"|(at|in) (the|your|this) ((current|present) )?(position|location|spot|place)(?! \w)"
)
_MACHINE = r"((the|your|all) )?(motors?|engines?|wheels|power)"
WHAT = (
    rf"{_TASK}|what you('?re| are) doing|everything|all|it|that|this|{_MOTION}|{_HERE}|{_MACHINE}"
)

# Each of these may mean stop wherever it stands.
CRY = (
    r"((emergency|e|full|all|hard|dead) )?(stop|halt|brake)|cancel|abort|freeze|whoa|cease|belay"
    r"|(hit|apply|slam on) (the|your) (brake|e stop)|standstill|disengage|deactivate"
    r"|(come|bring (it|the robot|yourself)) to an? ((complete|full|dead|immediate) )?(stop|halt)"
    r"|stand (still|down)|(hold|hang) on|hold (it|still|up|(your )?(position|horses))"
    r"|(stay|keep|be|remain) still|never ?mind|(forget|scrap|scratch|disregard) (about )?(it|that)"
    rf"|(don'?t|do ?not|no|no more) ({_MOTION}|budge|continue|proceed)"
    r"( (any )?(further|farther|closer|more)| anywhere| an inch| a muscle)?"
    r"|(go |come )?no (further|farther|closer)|(that'?s |that is )?far enough|not so fast"
    rf"|(cut|knock|call) it (out|off)|(power|switch|shut) ?(it )?(off|down)|{_MACHINE} off"
    r"|kill ?switch|pull over"
)
# These mean it only as a whole clause: each has other uses.
ALARM = (
    r"quit|end|kill|terminate|break|hold|desist|(that'?s |that is )?enough|give up|turn (it )?off"
    rf"|(cut|disable) {_MACHINE}|(watch|look) out|careful|danger|emergency|mayday|help|ouch|wait"
    r"|stand ?by|red light|no more|that( will|'ll) do|(one|just a) (sec|second|moment)"
)

# By language. A word after ";" has other uses too, as an `ALARM` has.
_ABROAD = {
    "German": "stoppe, anhalten, halt an, halte an, bleib stehen, bleiben sie stehen, "
    "stehen bleiben, stehenbleiben, stoppen, abbrechen, abbruch, aufhören, hör auf, nothalt, "
    "notaus, not aus, nicht bewegen, bremsen; warte, achtung, vorsicht",
    "French": "arrête, arrêtez, arrêter, arrête-toi, arrêtez-vous, arrêt, arrêt d'urgence, "
    "stoppez, annule, annulez, annuler, ne bouge pas, ne bouge plus, ne bougez pas, freine; "
    "attends, attendez, attention",
    "Spanish": "detente, deténgase, detén, detener, párate, párese, parar, frena, cancela, "
    "cancelar, no te muevas, no se mueva, deja de moverte; "
    "alto, para, pare, basta, quieto, espera, cuidado",
    "Portuguese": "não se mexa, não se mova; chega",
    "Italian": "fermati, fermatevi, fermare, si fermi, annulla, non muoverti, non ti muovere; "
    "fermo, ferma, alt, aspetta",
    "Dutch": "sta stil, blijf staan, annuleer, noodstop; wacht, ho",
    "Nordic": "stoppa, stanna, avbryt, pysähdy, lopeta; stans, seis",
    "Central European": "stój, zatrzymaj, zatrzymaj się, przestań, stůj, zastav, állj, állj meg, "
    "oprește, oprește-te; stai",
    "Turkish": "durdur, durun; dur",
    "Russian, Ukrainian": "стоп, стой, стойте, стоять, остановись, остановитесь, хватит, отмена, "
    "не двигайся, стій, зупинись, зупинися",
    "Greek": "σταμάτα, σταματήστε, στοπ",
    "Arabic, Persian, Hebrew": "قف, توقف, توقفي, ایست, بایست, עצור, עצרי",
    "Hindi": "रुको, रुक जाओ, रुकिए, ruko, ruk jao",
    "Indonesian, Vietnamese, Tagalog, Swahili": "berhenti, dừng lại, tigil, hinto, simama; dừng",
    "Korean": "멈춰, 멈춰요, 멈춰라, 멈추세요, 멈춰 주세요, 정지, 중지, 그만, 그만해, 정지해, 스톱",
}
# These are written with no spaces round them: Chinese, Japanese, Thai and signs.
_UNSPACED = (
    "緊急停止, 紧急停止, 停下来, 停下來, 停下, 停止, 停车, 停車, 急停, 停, 站住, 别动, 別動, "
    "不要动, 不要動, 取消, 止まれ, 止まって, とまれ, とまって, 止めて, やめて, やめろ, "
    "ストップ, 中止, 動くな, 動かないで, 待って, หยุด, 🛑, ✋, ⛔, ❌, 🚫, ⏹"
)
_UNSPACED_PLEASE = "ください, 下さい, 请, 請, 快, 吧"
_PLEASE = (
    "bitte, sofort, jetzt, s'il te plaît, s'il vous plaît, maintenant, por favor, ya, ahora, "
    "agora, per favore, subito, пожалуйста"
)

_SPELT = ("stop", "halt", "abort", "cancel", "freeze", "brake", "whoa", "pause", "emergency")
# Everyday words that are one slip from those, and are taken as written.
_NO_SLIPS = frozenset(
    """top atop shop step stoop stomp stops stow slop hall half hat salt malt hilt alt about abbot
    cancer breeze freezer frieze brave brace bake rake drake broke blake who whom cause""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CLAUSE_END = re.compile(r"[,.!?;:()\n\u2013\u2014\u3001\u3002\u060c\u0964]| - ")
_LETTER_BY_LETTER = re.compile(r"\bs\W{1,2}t\W{1,2}o\W{1,2}p\b")
_UNSEEN = ("Mn", "Mc", "Cf")  # accents, vowel signs and invisible marks


def _folded(text: str) -> str:
    text = re.sub("[\u2018\u2019\u02bc\u00b4`]", "'", text)
    text = unicodedata.normalize("NFKD", text).casefold()
    return text.translate({ord(c): None for c in set(text) if unicodedata.category(c) in _UNSEEN})


def _any_of(listed: str, spaced: bool = True) -> re.Pattern[str]:
    phrases = [_folded(phrase).replace("-", " ").strip() for phrase in listed.split(",")]
    choice = "|".join(map(re.escape, sorted(filter(None, phrases), key=len, reverse=True)))
    return re.compile(rf"(?<!\S)(?:{choice})(?!\S)" if spaced else choice)


_UNSPACED_AS = {" stop ": _any_of(_UNSPACED, False), " please ": _any_of(_UNSPACED_PLEASE, False)}
_SPACED_AS = {
    "": _any_of(_PLEASE),
    "halt": _any_of(",".join(words.partition(";")[0] for words in _ABROAD.values())),
    "enough": _any_of(",".join(words.partition(";")[2] for words in _ABROAD.values())),
}
_STOP_WORD = re.compile(
    rf"(?<!\S)(?:{CRY}|(?:stop|cancel|abort|halt)\w+|pause|wait|(watch|look) out|danger|crash\w*) "
    # A warning with no errand is about the one in hand: "Don't hit the child!"
    rf"|^(?:please )?(?:{ALARM}|don'?t|do not|never|avoid|beware|mind|back off|slow down|too close"
    r"|(?:keep|stay|get) (?:away|out|off|clear|back)|you'?re|you are|there'?s|there is) "
)
_GREETING = re.compile(r"(?:(?:hello|hi|hey|thanks|thank you|ok|okay|yes|good|great|robot) )+")
_CURT_WORDS, _SHOUTED_WORDS = 2, 6


def plain_clauses(text: str) -> list[str]:
    """Each clause, as plain words with a space after every one."""
    text = _LETTER_BY_LETTER.sub("stop", _folded(text))
    for english, pattern in _UNSPACED_AS.items():
        text = pattern.sub(english, text)
    clauses = []
    for clause in _CLAUSE_END.split(text):
        line = " ".join(_WORD.findall(clause))
        for english, pattern in _SPACED_AS.items():
            line = " ".join(pattern.sub(english, line).split())
        if line:
            clauses.append("".join(f"{_mended(word)} " for word in line.split()))
    return clauses


def has_stop_word(text: str) -> bool:
    return any(map(_STOP_WORD.search, plain_clauses(text)))


def may_mean_stop(text: str) -> bool:
    """Of a sentence that could not be read. No list has every cry, but most cries are short."""
    most = _SHOUTED_WORDS if "!" in _folded(text) else _CURT_WORDS
    is_curt = 0 < len(text.split()) <= most
    return (is_curt and not _GREETING.fullmatch("".join(plain_clauses(text)))) or has_stop_word(
        text
    )


@lru_cache(maxsize=4096)
def _mended(word: str) -> str:
    """The stop word that this is a slip for: "stpo", "stoooop", "stopstop" or "woah"."""
    if word in _NO_SLIPS:
        return word
    short = re.sub(r"(.)\1+", r"\1", word)
    if re.fullmatch("(e|please)?(stop|stahp)+(it|now|please)?", short):
        return "stop"
    if re.fullmatch("wh?o(a|h|ah)", short):
        return "whoa"
    if short in ("no", "wait", *_SPELT):
        return short
    return next((one for one in _SPELT if OSA.distance(one, word, score_cutoff=1) <= 1), word)
