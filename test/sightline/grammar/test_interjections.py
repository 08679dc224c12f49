import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightline.grammar import ParseError, parse
from sightline.grammar.interjections import interjection_in
from sightline.grammar.stop_words import may_mean_stop


def each(listed):
    return pytest.mark.parametrize("text", [text.strip() for text in listed.split("|")])


def kind(text):
    said = interjection_in(text)
    return said and said.kind


@each("""E-stop | e stop | ESTOP | emergency_stop | Abort mission | abort abort abort | Brake
    | hit the brakes | whoa whoa | woah! | please don't move | Don’t move a muscle | do not go there
    | hold on | hang on | Hold position | freeze | kill the motors | cut the power | shut down
    | stop in your tracks | stop at once | stop at this instant | for God's sake, stop | no no no
    | wait wait | Wait, wait! | watch out | Help! | go no further | stay still | cancel navigation
    | STOP!!! there's a child | stop there's a child | Stop! Stairs! | Stairs! Stop! | Wait! Stairs!
    | You'll drive into the stairs! Stop! | Stop! Is there a child? | stop going to the sofa
    | stop the car | stop or you will hit it | Stop, don't go near the stairs | stop, pause
    | come to a complete stop | stop at your current position | stop by all means | motors off
    | stpo | sotp | stoooop | stopp | st0p | sto | S T O P | s.t.o.p. | stopstopstop | hlat | cancle
    | ＳＴＯＰ | st\u200bop | *stop* | "stop" | /stop | 🛑 | ✋ stop
    | Halt an! | Bleib sofort stehen | Arrête-toi ! | arretez s'il vous plait | ¡Alto!
    | Para, por favor | Fermati | Стой! | остановись пожалуйста | 停下来 | 请停止 | 止まってください
    | 멈춰 | توقف | रुको | Dur! | Zatrzymaj się | dừng lại | Arrête, il y a un enfant""")  # noqa: RUF001
def test_a_stop_is_read_however_it_is_worded(text):
    assert kind(text) == "stop"


@pytest.mark.parametrize(
    "text", ["stop " * 5000, "STOP! " + "there is a child " * 500, " " * 5000 + "halt"], ids=len
)
def test_no_length_is_too_much_for_a_stop(text):
    assert kind(text) == "stop"


@each("pause | Pause the mission, please | puase | pausa | Pause! There's a child.")
def test_pause(text):
    assert kind(text) == "pause"


@each("resume | Resume the mission, please. | continue | OK, carry on | you can keep going")
def test_resume(text):
    assert kind(text) == "resume"


@each(
    "don't resume | no continue | resume in five minutes | resme | resume? no, stop | continue on"
)
def test_nothing_else_frees_a_held_robot(text):
    assert kind(text) != "resume"


@each("""stop at the sofa | go to the stop sign | Stop by the bus stop | Go to the sofa. Stop.
    | Stop, and go to the sofa | Stop for 5 seconds, then go to the sofa | pause for 3 s | Wait.
    | go to the emergency stop | go to the brake | the hall | the shop | halt between the two chairs
    | stand by the door | come to a bus stop
    | Go to the freezer | continue to the sofa | the sofa, then stop | don't go near the rug, go to the bed
    | where is the stop sign? | Wait there, then go to the bed""")  # noqa: E501
def test_an_errand_with_a_stop_word_stays_an_errand(text):
    assert parse(text).legs[0].kind not in ("stop", "pause", "resume")


@each("""Go to the sofa. No, stop! | I think it would be best to stop about now | Stop for the child
    | Cancel that, go to the kitchen | Don't hit the child! | Keep away from the stairs!
    | Halte bitte sofort an und bleib stehen du Ding | 前面有孩子快停下
    | why won't you stpo already | oops | Child on the floor! | ^C | there's a child""")
def test_a_sentence_that_cannot_be_read_may_still_mean_stop(text):
    with pytest.raises(ParseError):
        parse(text)
    assert may_mean_stop(text)


@each("""Blorp the wug sideways | Fetch me a beer | Is the door open? | Vai para a cozinha | Hello!
    | tell me about the box on top of the step in the hall""")
def test_other_refusals_do_not(text):
    assert not (kind(text) or may_mean_stop(text))


@given(st.text(st.characters(), max_size=60))
def test_any_text_has_a_reading_or_none(text):
    assert kind(text) in (None, "stop", "pause", "resume", "not_that")
