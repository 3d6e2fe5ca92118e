import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ranking", "0001_initial")]

    operations = [
        # No analysis has this revision, so the scores stored so far are computed afresh on first use.
        migrations.AddField(
            model_name="scores",
            name="revision",
            field=models.UUIDField(
                default=uuid.UUID(int=0),
                help_text="Of the analysis, since edits change what is normalised together.",
            ),
            preserve_default=False,
        ),
    ]
