"""Labels as CSV and XLSX, out and in."""
