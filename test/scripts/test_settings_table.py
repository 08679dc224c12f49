import runpy
from pathlib import Path

from sightline.settings.names import FIELDS

ROOT = Path(__file__).parents[2]


def test_every_setting_is_described():
    assert [name for name, field in FIELDS.items() if not field.description] == []


def test_the_settings_page_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "settings_table.py"))
    written = script["PAGE"].read_text(encoding="utf-8")
    assert written == script["page"](), "run: .venv/bin/python scripts/settings_table.py"
