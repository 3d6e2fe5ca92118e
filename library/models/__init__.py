from library.models import folders, notes, words
from library.models.analyses import Analysis
from library.models.edits import Edit, Segmentation
from library.models.entered import Entered
from library.models.jobs import Job
from library.models.uploads import Upload
from library.models.videos import Collection, SourceFile, Video

__all__ = [
    "Analysis",
    "Collection",
    "Edit",
    "Entered",
    "Job",
    "Segmentation",
    "SourceFile",
    "Upload",
    "Video",
    "folders",
    "notes",
    "words",
]
