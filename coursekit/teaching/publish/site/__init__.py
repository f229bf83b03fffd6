"""The site as a whole: its front page, links, books and downloads."""
