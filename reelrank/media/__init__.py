"""Reading video files: probing, the playback clock, decoding and playback copies."""
