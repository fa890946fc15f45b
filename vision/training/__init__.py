"""Makes the reader's weights from drawn dice and labelled photos. Not part of the installed program."""
