import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_access"),
        ("library", "0003_teaching_and_spans"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Allowance",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("limit_bytes", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Description",
            fields=[
                (
                    "video",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="library.video",
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(default=0, help_text="Of the code that wrote its files."),
                ),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Of the footage that they show.", max_length=24),
                ),
                (
                    "revision",
                    models.UUIDField(help_text="Of the analysis whose rallies are all described.", null=True),
                ),
                ("size_bytes", models.BigIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("retry_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Detection",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        help_text="That of the analysis, whose folder is kept.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("segments", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Folder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField(blank=True, unique=True)),
                ("sport", models.CharField(blank=True, max_length=60)),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("watch", "Watched"),
                            ("import", "Being imported"),
                            ("keep", "Imported once"),
                        ],
                        default="keep",
                        max_length=10,
                    ),
                ),
                (
                    "due",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When it is next scanned."
                    ),
                ),
                ("scanned", models.DateTimeField(null=True)),
                ("problem", models.TextField(blank=True, help_text="Why it is offline, if it is.")),
                (
                    "counts",
                    models.JSONField(
                        default=dict, help_text="Of its files at the last scan, by what they are."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Leftover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.UUIDField()),
            ],
        ),
        migrations.CreateModel(
            name="Note",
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
                        choices=[
                            ("remark", "Remark"),
                            ("players", "Players"),
                            ("winner", "Winner"),
                            ("hide", "Hide"),
                        ],
                        max_length=10,
                    ),
                ),
                ("start_s", models.FloatField()),
                ("end_s", models.FloatField()),
                ("value", models.JSONField()),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Phrase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("text", models.TextField(blank=True, help_text="Kept only until a worker has read it.")),
                ("vector", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SearchSwitch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("on", models.BooleanField()),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Skipped",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("location", models.TextField(unique=True)),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("copying", "Copying"),
                            ("duplicate", "Duplicate"),
                            ("deleted", "Deleted"),
                            ("unusable", "Unusable"),
                            ("unreadable", "Unreadable"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField()),
                ("size", models.BigIntegerField(null=True)),
                ("modified_ns", models.BigIntegerField(null=True)),
                ("fingerprint", models.CharField(blank=True, db_index=True, max_length=24)),
                (
                    "blanks",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="How many of its samples are all zeros."
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("machine", models.CharField(max_length=255)),
                ("pid", models.PositiveIntegerField()),
                ("queues", models.JSONField()),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="analysis",
            name="corrections",
            field=models.JSONField(default=list, help_text="The ids of the edits that shaped its segments."),
        ),
        migrations.AddField(
            model_name="analysis",
            name="damage",
            field=models.JSONField(default=list, help_text="What could not be read of the file."),
        ),
        migrations.AddField(
            model_name="analysis",
            name="redrawn",
            field=models.JSONField(default=list, help_text="Each correction, as `library.rows` takes them."),
        ),
        migrations.AddField(
            model_name="collection",
            name="viewers_share",
            field=models.BooleanField(default=False, help_text="They may make public links to its clips."),
        ),
        migrations.AddField(
            model_name="edit",
            name="spans_s",
            field=models.JSONField(
                default=list, help_text="Of a correction: the start and end of each rally."
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="crashes",
            field=models.PositiveSmallIntegerField(default=0, help_text="The attempts that it ended itself."),
        ),
        migrations.AddField(
            model_name="job",
            name="first_started",
            field=models.DateTimeField(help_text="When the first of its attempts did.", null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="hungry",
            field=models.BooleanField(default=False, help_text="This attempt has taken much of the memory."),
        ),
        migrations.AddField(
            model_name="job",
            name="machine",
            field=models.CharField(blank=True, help_text="Where it last ran.", max_length=255),
        ),
        migrations.AddField(
            model_name="job",
            name="room_bytes",
            field=models.BigIntegerField(help_text="It waits until the disk has this much free.", null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="subject",
            field=models.CharField(
                blank=True, help_text="What it works on, if that is no video.", max_length=80
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="worker",
            field=models.UUIDField(help_text="The one that last ran it.", null=True),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="away",
            field=models.CharField(
                blank=True,
                choices=[("offline", "Offline"), ("missing", "Missing"), ("changed", "Changed")],
                help_text="If an import is not to be had.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="chapter",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="modified_ns",
            field=models.BigIntegerField(
                help_text="For an upload, on the machine that it came from.", null=True
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="name",
            field=models.CharField(
                blank=True, help_text="As it came, if it is stored under another.", max_length=255
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="opening",
            field=models.CharField(
                blank=True, help_text="Of its start, which stays as it grows.", max_length=24
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="series",
            field=models.CharField(
                blank=True,
                db_index=True,
                help_text="The same for files that may be chapters of one video.",
                max_length=24,
            ),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="size",
            field=models.BigIntegerField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="sourcefile",
            name="uploader",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="folder",
            field=models.TextField(blank=True, help_text="Where it lay within what was dropped."),
        ),
        migrations.AddField(
            model_name="upload",
            name="key",
            field=models.CharField(
                blank=True, help_text="By which the file is known when it is chosen again.", max_length=24
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="modified_ns",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="name",
            field=models.CharField(blank=True, help_text="Of the file, as it came.", max_length=255),
        ),
        migrations.AddField(
            model_name="upload",
            name="stored",
            field=models.BigIntegerField(help_text="How many bytes are safely on disk.", null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="touched",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="upload",
            name="twins",
            field=models.JSONField(
                default=list, help_text="The ids of the files that it has equalled so far."
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="binned",
            field=models.DateTimeField(db_index=True, help_text="When it went to the bin.", null=True),
        ),
        migrations.AddField(
            model_name="video",
            name="binned_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="event",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="video",
            name="interrupted",
            field=models.JSONField(
                default=list, help_text="Kind and subject of the jobs that the bin stopped."
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="played_on",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="video",
            name="players",
            field=models.JSONField(blank=True, default=list, help_text="Their names."),
        ),
        migrations.AddField(
            model_name="video",
            name="tags",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AlterField(
            model_name="analysis",
            name="revision",
            field=models.UUIDField(default=uuid.uuid4, help_text="New when its ranking would be."),
        ),
        migrations.AlterField(
            model_name="edit",
            name="kind",
            field=models.CharField(
                choices=[
                    ("exclude", "Exclude"),
                    ("restore", "Restore"),
                    ("trim", "Trim"),
                    ("split", "Split"),
                    ("merge", "Merge"),
                    ("add", "Add"),
                    ("undo", "Undo"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="sourcefile",
            name="fingerprint",
            field=models.CharField(
                blank=True, db_index=True, help_text="When it was added or last inspected.", max_length=24
            ),
        ),
        migrations.AddIndex(
            model_name="analysis",
            index=models.Index(fields=["revision", "video"], name="analysis_revisions"),
        ),
        migrations.AddField(
            model_name="detection",
            name="video",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="library.video"
            ),
        ),
        migrations.AddField(
            model_name="folder",
            name="collection",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="library.collection",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="video",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="library.video"
            ),
        ),
        migrations.AddField(
            model_name="phrase",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="searchswitch",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="note",
            index=models.Index(fields=["kind", "video"], name="notes_by_kind"),
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.UniqueConstraint(fields=("user", "client_id"), name="note_counts_once"),
        ),
        migrations.AddConstraint(
            model_name="phrase",
            constraint=models.UniqueConstraint(fields=("user", "digest"), name="one_row_per_phrase"),
        ),
    ]
