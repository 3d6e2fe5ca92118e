from typing import Any

from django.db import migrations, models


def forget_scores(apps: Any, schema_editor: Any) -> None:
    """They lack the spans and the measures, and are computed again on first use."""
    apps.get_model("ranking", "Scores").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("ranking", "0002_scores_revision")]

    operations = [
        migrations.AlterField(
            model_name="scores",
            name="data",
            field=models.BinaryField(help_text="The arrays of a `Scored`, as safetensors."),
        ),
        migrations.RunPython(forget_scores),
    ]
