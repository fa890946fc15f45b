"""The printed parts, each where it sits in the finished tower."""
