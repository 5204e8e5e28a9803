"""A team's entries, one file each in the repository. The start hook imports this, so it stays empty."""

FOLDER = ".memvet/team"
