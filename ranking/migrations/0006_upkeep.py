from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ranking", "0005_releases_and_sittings"),
    ]

    operations = [
        migrations.AddField(
            model_name="scene",
            name="borrows",
            field=models.BooleanField(
                default=False, help_text="A corrected rally has another's values for now."
            ),
        ),
    ]
