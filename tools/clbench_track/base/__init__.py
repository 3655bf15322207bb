"""What any command needs: errors, files, git, processes, the terminal, units and the configuration."""
