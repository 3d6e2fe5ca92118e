import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import reels.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Reel",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=120)),
                ("rows", models.JSONField(default=list, help_text="Its clips, in order.")),
                (
                    "listed",
                    models.BooleanField(
                        default=True, help_text="Or else it was made only to share one rally."
                    ),
                ),
                ("changed", models.DateTimeField(auto_now=True)),
                (
                    "query",
                    models.TextField(blank=True, help_text="The rally filter that it was chosen from."),
                ),
                (
                    "target_s",
                    models.FloatField(
                        help_text="None for all of the play, or for clips added by hand.", null=True
                    ),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[("match", "In match order"), ("countdown", "As a countdown to the best")],
                        default="match",
                        max_length=10,
                    ),
                ),
                (
                    "options",
                    models.JSONField(default=dict, help_text="As `reels.forms.OptionsForm` cleans them."),
                ),
                (
                    "uploads",
                    models.JSONField(
                        default=dict, help_text="The name and the stored file of its music and logo."
                    ),
                ),
                (
                    "originals",
                    models.CharField(
                        blank=True, help_text="A folder on its owner's machine.", max_length=500
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-changed", "id"],
            },
        ),
        migrations.CreateModel(
            name="Output",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField(help_text="A key of `reels.formats.FORMATS`.", max_length=10)),
                ("recipe", models.JSONField(help_text="All that its job needs.")),
                ("digest", models.CharField(help_text="Of the recipe.", max_length=64)),
                ("videos", models.JSONField(help_text="The ids of those that it shows.")),
                ("size", models.BigIntegerField(help_text="In bytes. None until it is made.", null=True)),
                ("width", models.PositiveIntegerField(null=True)),
                ("height", models.PositiveIntegerField(null=True)),
                ("used", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "reel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outputs", to="reels.reel"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Share",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("token", models.CharField(default=reels.models.new_token, max_length=32, unique=True)),
                ("title", models.CharField(max_length=120)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("expires", models.DateTimeField(null=True)),
                (
                    "ended",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("revoked", "Revoked"),
                            ("expired", "Expired"),
                            ("lapsed", "Ended, since a video in it may no longer be shared"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "coming",
                    models.ForeignKey(
                        help_text="Shown once it is rendered.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="awaited_by",
                        to="reels.output",
                    ),
                ),
                (
                    "reel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shares", to="reels.reel"
                    ),
                ),
                (
                    "shown",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="shown_by",
                        to="reels.output",
                    ),
                ),
            ],
            options={
                "ordering": ["-created", "id"],
            },
        ),
        migrations.CreateModel(
            name="Step",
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
                    "before",
                    models.JSONField(
                        help_text="What an undo puts back. None if there is no undoing it.", null=True
                    ),
                ),
                (
                    "reel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="reels.reel"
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
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="output",
            constraint=models.UniqueConstraint(fields=("reel", "kind", "digest"), name="output_made_once"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("user", "client_id"), name="step_counts_once"),
        ),
    ]
