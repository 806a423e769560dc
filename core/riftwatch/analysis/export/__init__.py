"""Exports a store's tables. Unlike reports, they hold account names and post text."""
