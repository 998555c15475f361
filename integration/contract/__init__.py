"""Holds each row of the API catalog against the installed libraries."""
