"""The course as a printed sheet, flash cards and a site. Import the one that you need."""
