import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0003_teaching_and_spans"),
        ("ranking", "0003_scores_with_spans"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Closed",
            fields=[
                (
                    "video",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="closed",
                        serialize=False,
                        to="library.video",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SceneTraining",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("material", models.JSONField(help_text="As `ranking.scenes.material` counted it.")),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AddField(
            model_name="label",
            name="batch",
            field=models.UUIDField(help_text="The same for all rows of one import.", null=True),
        ),
        migrations.AddField(
            model_name="label",
            name="guest",
            field=models.CharField(
                blank=True,
                help_text="An imported rater with no account. `user` imported the row.",
                max_length=150,
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="kind",
            field=models.CharField(
                choices=[
                    ("score", "Score"),
                    ("grade", "Grade"),
                    ("skip", "Skip"),
                    ("no_rally", "Not a rally"),
                    ("undo", "Undo"),
                ],
                default="score",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="undoes",
            field=models.UUIDField(
                help_text="The `client_id` or the `batch` that no longer counts.", null=True
            ),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="contests",
            field=models.JSONField(default=dict, help_text="By mode: how it did against the live model."),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="imported",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="modes",
            field=models.JSONField(
                default=list, help_text="Of the videos that it was trained and tested on."
            ),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="number",
            field=models.PositiveIntegerField(default=0, help_text="What people call it by."),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="raters",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="report",
            field=models.JSONField(help_text="The paper's experiments on its held-out labels.", null=True),
        ),
        migrations.CreateModel(
            name="Basis",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "circle",
                    models.CharField(
                        help_text="Whose videos: see `scenes.backlog`.", max_length=120, unique=True
                    ),
                ),
                (
                    "videos",
                    models.JSONField(help_text="The ids of the videos that it may have been fitted on."),
                ),
                ("data", models.BinaryField(help_text="`Components.to_bytes`")),
                (
                    "shared",
                    models.ForeignKey(
                        help_text="The one that it is aligned to.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="ranking.basis",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HeldOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("spans_s", models.JSONField(help_text="The start and end of each rally.")),
                ("data", models.BinaryField(help_text="`Tested.to_bytes`")),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_out",
                        to="ranking.modelversion",
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="library.video"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabelFile",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4,
                        help_text="The `batch` of its labels.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("contents", models.JSONField(help_text="Its cells, until it is imported.", null=True)),
                ("imported", models.DateTimeField(null=True)),
                ("undone", models.DateTimeField(null=True)),
                ("labels", models.PositiveIntegerField(default=0, help_text="How many it wrote.")),
                (
                    "segmented",
                    models.PositiveIntegerField(default=0, help_text="How many videos took its spans."),
                ),
                (
                    "finished",
                    models.JSONField(
                        default=dict, help_text="The sittings that it ended, and which had begun."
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
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mode", models.CharField(max_length=10)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "model",
                    models.ForeignKey(
                        help_text="None for the prior.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="ranking.modelversion",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        help_text="None if it went live by itself.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SceneVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField(help_text="What people call it by.")),
                ("sport", models.CharField(blank=True, help_text="Empty for a shared model.", max_length=60)),
                ("modes", models.JSONField(help_text="Of the videos that it was tested on.")),
                (
                    "backbone",
                    models.CharField(help_text="The frozen one that it started from.", max_length=80),
                ),
                ("fine_tuned", models.BooleanField(default=False)),
                (
                    "sources",
                    models.JSONField(default=dict, help_text="How many segments each kind of label covered."),
                ),
                ("imported", models.BooleanField(default=False)),
                (
                    "contests",
                    models.JSONField(default=dict, help_text="By mode: how it did on held-out labels."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("data", models.BinaryField(help_text="`SceneModel.to_bytes`")),
                ("videos", models.ManyToManyField(related_name="+", to="library.video")),
            ],
        ),
        migrations.CreateModel(
            name="SceneRelease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "sport",
                    models.CharField(blank=True, help_text="Empty for the shared model.", max_length=60),
                ),
                ("mode", models.CharField(max_length=10)),
                (
                    "by_hand",
                    models.BooleanField(default=False, help_text="Then no unattended training replaces it."),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="ranking.sceneversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SceneHeldOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "scores",
                    models.JSONField(help_text="The start, end and score of each segment that was held out."),
                ),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="library.video"
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="held_out",
                        to="ranking.sceneversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                (
                    "analysis",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="scene",
                        serialize=False,
                        to="library.analysis",
                    ),
                ),
                (
                    "backbone",
                    models.CharField(blank=True, help_text="Empty until it has been seen.", max_length=80),
                ),
                ("rows", models.PositiveIntegerField(default=0)),
                (
                    "looks",
                    models.UUIDField(
                        help_text="The basis that they came from, which may be gone.", null=True
                    ),
                ),
                (
                    "stage",
                    models.CharField(blank=True, help_text="Of the work that is under way.", max_length=80),
                ),
                ("share", models.FloatField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
                (
                    "model",
                    models.ForeignKey(
                        help_text="Whose scores rank it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="ranking.sceneversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cut",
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
                ("title", models.CharField(help_text="Of the edit.", max_length=255)),
                (
                    "fingerprint",
                    models.CharField(help_text="Of the edit's file, so that it counts once.", max_length=24),
                ),
                (
                    "stretches",
                    models.JSONField(
                        help_text="The start and end of each. Null until they are found.", null=True
                    ),
                ),
                (
                    "edit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="library.video",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="library.job",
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
                        on_delete=django.db.models.deletion.CASCADE, related_name="cuts", to="library.video"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("user", "client_id"), name="cut_counts_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Sitting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("done", models.BooleanField(default=False)),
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
                        related_name="sittings",
                        to="library.video",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "video"), name="one_sitting_per_video")
                ],
            },
        ),
    ]
