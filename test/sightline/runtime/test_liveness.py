from sightline.runtime.liveness import Every, Silence


def verdicts(times, heard_at):
    now = [0.0]
    silence, said = Silence(1.0, lambda: now[0]), []
    for now[0] in times:
        if now[0] in heard_at:
            silence.heard()
        said.append(silence.too_long())
    return said


def test_silence_is_too_long_before_the_first_word_and_after_the_limit():
    times = [0.0, 0.4, 0.8, 1.2, 1.6, 2.0]
    assert verdicts(times, {0.4, 2.0}) == [True, False, False, False, True, False]


def test_our_own_stall_is_not_the_others_silence():
    assert verdicts([0.0, 9.0, 9.4, 9.8], {0.0}) == [False, False, False, True]


def test_a_stream_is_thinned_by_its_stamps_and_starts_again_after_a_reset():
    rate, stamps = Every(0.1), [50.0, 50.05, 50.1, 50.08, 50.1, 0.0, 0.05, 0.1]
    assert [stamp for stamp in stamps if rate.take(stamp)] == [50.0, 50.1, 0.0, 0.1]
