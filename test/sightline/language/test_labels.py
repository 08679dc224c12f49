import pytest

from sightline.language.labels import label_fits, same_name


@pytest.mark.parametrize(
    ("label", "noun"),
    [
        ("TV cabinet", "cabinet"),
        ("night stand", "nightstand"),
        ("Night_Stand_02", "bedside table"),
        ("CoffeeTable", "tea table"),
        ("windows", "window"),
        ("shelf", "shelves"),
        ("boxes", "box"),
        ("benches", "bench"),
        ("stairs", "staircase"),
        ("TVs", "television"),
        ("refridgerator", "fridge"),
        ("refrigerator", "refridgerator"),
        ("dinning table", "dining table"),
        ("pilow", "pillow"),
        ("tabel", "table"),
        ("harpsicord", "harpsichord"),
        ("leather couch", "sofa"),
        ("television cabinet", "tv cabinet"),
        ("armchair", "chair"),
        ("bowl of apples", "bowl"),
        ("trash bin", "garbage can"),
        ("newtons cradle", "Newton's cradle"),
        ("café table", "cafe table"),
        ("photo", "picture"),
        ("椅子", "椅子"),
    ],
)
def test_fits(label, noun):
    assert label_fits(label, noun)


@pytest.mark.parametrize(
    ("label", "noun"),
    [
        ("cabinet", "tv cabinet"),
        ("tv remote", "tv"),
        ("door frame", "door"),
        ("vegetable", "table"),
        ("microphone", "phone"),
        ("ashtray", "tray"),
        ("cable", "table"),
        ("cap", "cup"),
        ("cloak", "clock"),
        ("pointer", "printer"),
        ("coaster", "toaster"),
        ("sauce", "saucer"),
        ("kitchen floor", "kitchen door"),
        ("storage bin", "trash can"),
        ("soap dish", "plate"),
        ("coffee table", "dining table"),
        ("picture", "photo"),
        ("", "chair"),
        ("chair", ""),
    ],
)
def test_does_not_fit(label, noun):
    assert not label_fits(label, noun)


def test_the_same_name_is_more_than_the_same_ending():
    assert same_name("couches", "Sofa")
    assert not same_name("TV cabinet", "cabinet")
