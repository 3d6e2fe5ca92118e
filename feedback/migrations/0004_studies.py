import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feedback", "0003_every_entry_in_a_profile"),
        ("library", "0003_teaching_and_spans"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=80, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("closed", models.DateTimeField(null=True)),
                ("seed", models.PositiveBigIntegerField()),
                ("method", models.CharField(max_length=10)),
                ("m", models.PositiveSmallIntegerField()),
                ("conf", models.FloatField()),
                ("thres", models.FloatField()),
                (
                    "copied",
                    models.CharField(
                        blank=True, help_text="The model's name. Empty if it trains one.", max_length=40
                    ),
                ),
                (
                    "ranker",
                    models.BinaryField(help_text="`Ranker.to_bytes`; null until it is trained.", null=True),
                ),
                (
                    "caveat",
                    models.TextField(blank=True, help_text="Why its figures may mislead."),
                ),
                ("report", models.JSONField(help_text="Null until its job has run.", null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "creator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.CreateModel(
            name="StudyVideo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("trains", models.BooleanField()),
                (
                    "fingerprint",
                    models.CharField(help_text="Of the file that its times refer to.", max_length=24),
                ),
                ("rallies", models.PositiveIntegerField()),
                ("scored", models.PositiveIntegerField()),
                ("data", models.BinaryField(help_text="Spans, features and labels, as safetensors.")),
                ("tested", models.BinaryField(help_text="`Tested.to_bytes`, for a test video.", null=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="feedback.study"
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="library.video"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="StudyEntry",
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
                ("kind", models.CharField(choices=[("mark", "Mark"), ("round", "Round")], max_length=10)),
                ("value", models.JSONField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "part",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="feedback.studyvideo",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(
                        help_text="With the seed, it gives their order of the videos."
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="participations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="feedback.study",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("study", "user"), name="takes_part_once")],
            },
        ),
        migrations.AddConstraint(
            model_name="studyvideo",
            constraint=models.UniqueConstraint(fields=("study", "video"), name="once_in_a_study"),
        ),
        migrations.AddConstraint(
            model_name="studyentry",
            constraint=models.UniqueConstraint(fields=("user", "client_id"), name="studyentry_counts_once"),
        ),
    ]
