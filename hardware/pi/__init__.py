"""The Pi's installer and services."""
