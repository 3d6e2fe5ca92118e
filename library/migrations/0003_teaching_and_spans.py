import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0002_breaks_and_edits"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="analysis",
            name="imported",
            field=models.BooleanField(default=False, help_text="Its spans were given, and not found."),
        ),
        migrations.AddField(
            model_name="collection",
            name="teaches",
            field=models.BooleanField(default=False, help_text="Its owner lets shared models train on it."),
        ),
        migrations.AddField(
            model_name="video",
            name="sport",
            field=models.CharField(
                blank=True, help_text="As `library.sports.sport_named` gives it.", max_length=60
            ),
        ),
        migrations.AlterField(
            model_name="analysis",
            name="revision",
            field=models.UUIDField(
                db_index=True, default=uuid.uuid4, help_text="New when its ranking would be."
            ),
        ),
        migrations.CreateModel(
            name="Segmentation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "client_id",
                    models.UUIDField(help_text="Made by the client, so that a row sent twice counts once."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "spans_s",
                    models.JSONField(
                        help_text="The start and end of each, in order. Null: detect them.", null=True
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="segmentations",
                        to="library.video",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("user", "client_id"), name="segmentation_counts_once")
                ],
            },
        ),
    ]
