"""What a page says about the person named: occupation, affiliation, dates and identifiers."""
