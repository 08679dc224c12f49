import pytest

from sightline.language.prose import ago, counted, listed


@pytest.mark.parametrize(
    ("count", "noun", "said"),
    [
        (1, "armchair", "an armchair"),
        (1, "usb stick", "a usb stick"),
        (1, "stairs", "some stairs"),
        (2, "book shelf", "2 book shelves"),
        (2, "chest of drawers", "2 chests of drawers"),
        (3, "person", "3 people"),
        (2, "xbox 360", "2 xbox 360"),
    ],
)
def test_things_are_counted(count, noun, said):
    assert counted(count, noun) == said


def test_an_age_is_never_rounded_up():
    assert [ago(59), ago(7199), ago(7200)] == ["under a minute ago", "1 hour ago", "2 hours ago"]


def test_a_list():
    assert [listed([*"abc"][:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
