"""What some days were about: the hashtags and words that set them apart from the time around them."""

from riftwatch.analysis.subjects.finder import SubjectFinder, Subjects, subjects_of, subjects_of_each
from riftwatch.analysis.subjects.samples import Days

__all__ = ["Days", "SubjectFinder", "Subjects", "subjects_of", "subjects_of_each"]
