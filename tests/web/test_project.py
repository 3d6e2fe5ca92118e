import re
from pathlib import Path

from django.core.management import call_command

ROOT = Path(__file__).resolve().parents[2]


def test_the_migrations_match_the_models(capsys):
    call_command("makemigrations", dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_the_sprite_holds_exactly_the_icons_that_templates_use():
    templates = "".join(path.read_text() for path in ROOT.glob("templates/**/*.html"))
    sprite = (ROOT / "static/vendor/lucide/sprite.svg").read_text()
    assert set(re.findall(r'{% icon "(.+?)"', templates)) == set(re.findall(r'<symbol id="(.+?)"', sprite))
