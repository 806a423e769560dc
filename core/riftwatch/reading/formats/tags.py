"""The archive sheet of TAGS. Its `time` is local, and only the text tells a repost."""

from riftwatch.reading.formats.layout import Layout
from riftwatch.reading.formats.refining import as_tweets

LAYOUT = Layout(
    name="tags",
    signature=("id_str", "from_user"),
    columns={
        "id_str": "id",
        "created_at": "created_at",
        "from_user_id_str": "author_id",
        "from_user": "author_handle",
        "text": "text",
        "in_reply_to_status_id_str": "reply_post_id",
        "in_reply_to_user_id_str": "reply_author_id",
        "in_reply_to_screen_name": "reply_author_handle",
    },
    required=("id_str", "created_at", "from_user", "text"),
    refine=as_tweets,
)
