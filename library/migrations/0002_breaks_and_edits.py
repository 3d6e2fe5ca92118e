import uuid
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def complete_analyses(apps: Any, schema_editor: Any) -> None:
    """Of the extras, only the replays were known. The others stay unmeasured until a new analysis."""
    analyses = apps.get_model("library", "Analysis").objects
    for analysis_id, chosen_mode in list(analyses.values_list("id", "video__mode")):
        analysis = analyses.get(pk=analysis_id)
        for segment in analysis.segments:
            segment["extras"] = {"strokes": None, "swing_rate": None, "replays": len(segment["replays"])}
        analysis.revision, analysis.mode_detected = uuid.uuid4(), chosen_mode != analysis.mode
        analysis.save()


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="analysis",
            name="breaks",
            field=models.JSONField(default=list, help_text="As found: the start, end and kind of each."),
        ),
        migrations.AddField(
            model_name="analysis",
            name="left_out",
            field=models.JSONField(default=list, help_text="The start, end and reason of each stretch."),
        ),
        migrations.AddField(
            model_name="analysis",
            name="mode_detected",
            field=models.BooleanField(default=True, help_text="Or else chosen by a user."),
        ),
        migrations.AddField(
            model_name="analysis",
            name="revision",
            field=models.UUIDField(
                db_index=True, default=uuid.uuid4, help_text="New whenever `left_out` is."
            ),
        ),
        migrations.AlterField(
            model_name="analysis",
            name="count",
            field=models.PositiveIntegerField(help_text="Of the rallies that are not left out."),
        ),
        migrations.CreateModel(
            name="Edit",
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
                    "kind",
                    models.CharField(
                        choices=[("exclude", "Exclude"), ("restore", "Restore"), ("undo", "Undo")],
                        max_length=10,
                    ),
                ),
                ("start_s", models.FloatField()),
                ("end_s", models.FloatField()),
                (
                    "undoes",
                    models.UUIDField(
                        help_text="The `client_id` of the edit that no longer counts.", null=True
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="edits", to="library.video"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("user", "client_id"), name="edit_counts_once")
                ],
            },
        ),
        migrations.RunPython(complete_analyses, migrations.RunPython.noop),
    ]
