from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0002_breaks_and_edits"),
    ]

    operations = [
        migrations.AddField(
            model_name="collection",
            name="teaches",
            field=models.BooleanField(default=False, help_text="Its owner lets shared models train on it."),
        ),
    ]
