import pickle

from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.records import Article


def test_features_keep_their_runs_however_often_they_are_pickled():
    features = ArticleFeatures(Article(url="https://a.example/1", body="The ferry will not sail on Monday, they said."))
    runs = set(features.runs)
    features.article.body = None  # so that they cannot be worked out again
    assert runs
    assert pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(features)))).runs == runs
