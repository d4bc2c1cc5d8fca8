"""Gold clusters from people's judgements, made in rounds (Cocos and Callison-Burch 2016)."""
