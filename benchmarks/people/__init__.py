"""Fit and measure the finder of people."""
