"""Where results, revisions and verdicts are kept."""
