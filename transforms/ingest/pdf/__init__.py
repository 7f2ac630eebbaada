"""Printed lines out of PDF files, in reading order."""
