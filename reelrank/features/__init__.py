"""The seven features of a rally, measured from picture and sound."""
