"""Readers of CHYacht's pictures. A reader is never told what it should find."""
