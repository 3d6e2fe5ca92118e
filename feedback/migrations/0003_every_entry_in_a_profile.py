import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feedback", "0002_profiles_and_sessions"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="entry",
            name="feedback_en_user_id_b7cc7d_idx",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="feedback_en_user_id_e0b2c6_idx",
        ),
        migrations.AlterField(
            model_name="entry",
            name="kind",
            field=models.CharField(
                choices=[
                    ("mark", "Mark"),
                    ("play", "Play"),
                    ("round", "Round"),
                    ("session", "Session"),
                    ("settings", "Settings"),
                    ("weights", "Weights"),
                    ("reset", "Reset"),
                    ("undo", "Undo"),
                    ("use", "Use"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="profile",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="feedback.profile"
            ),
        ),
    ]
