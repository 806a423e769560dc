"""The plain columns, which any tool can write."""

from riftwatch.reading.formats.layout import Layout

LAYOUT = Layout(
    name="plain",
    columns={
        "id": "id",
        "author": "author_handle",
        "created_at": "created_at",
        "text": "text",
        "reply_to": "reply_to",
        "author_id": "author_id",
        "platform": "platform",
        "language": "language",
    },
    required=("id", "author", "created_at", "text"),
)
