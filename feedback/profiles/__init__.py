"""The pages on which a viewer sees, steers and keeps their profiles."""
