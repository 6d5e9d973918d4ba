"""What stored games say: leaderboards, comparisons, rates and plots."""
