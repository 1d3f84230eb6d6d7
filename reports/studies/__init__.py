"""What each study's pages show."""
