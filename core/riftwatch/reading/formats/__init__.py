"""The formats that Riftwatch knows. A new one is a file here and an entry below; the plainest come last."""

from riftwatch.reading.formats import plain, twitter_v1
from riftwatch.reading.formats.flat_json import flat_shape

LAYOUTS = (plain.LAYOUT,)
SHAPES = (twitter_v1.TWEET, *map(flat_shape, LAYOUTS), twitter_v1.NOTICE)
