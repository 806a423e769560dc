"""Hosts that say nothing about whoever links to them."""
# ruff: noqa: SIM905

SHORTENERS = """
    t.co bit.ly bitly.com j.mp ow.ly buff.ly tinyurl.com goo.gl is.gd dlvr.it ift.tt trib.al fb.me lnkd.in
    wp.me tiny.cc cutt.ly rb.gy rebrand.ly shorturl.at shar.es po.st
""".split()
PLATFORM_HOSTS = """
    twitter.com mobile.twitter.com pic.twitter.com x.com pic.x.com pbs.twimg.com video.twimg.com
    amp.twimg.com abs.twimg.com ton.twitter.com bsky.app go.bsky.app cdn.bsky.app video.bsky.app
""".split()
