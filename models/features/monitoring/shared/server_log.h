#pragma once

#include <vector>

#include "models/features/monitoring/shared/statements.h"

/// The server's log, which statement logging and auto_explain both write to.
namespace pgstatsim::monitoring {

/// What one call of a query logs on average.
struct Messages {
  double count = 0;
  double chilled_count = 0;  ///< Each by how much longer its cold code takes.
  double text_bytes = 0;
  double details = 0;  ///< Those of them that have a DETAIL line.
  double detail_bytes = 0;

  void add(double chance, double chill, double own_text_bytes, double own_detail_bytes = 0);
};

using MessagesOf = std::function<Messages(const Statements&, const Call&)>;

/// Of its text as the client sends it, and of its list of parameters, if it has one.
double sent_text_bytes(const Call& call, const Setup& setup);
double parameter_list_bytes(const Call& call, const Setup& setup);

class ServerLog {
 public:
  /// Adds the declarations of the log to the record of its first writer.
  static FeatureRecord declared_in(FeatureRecord record);

  /// `own_bytes` counts the bytes of this one writer.
  ServerLog(const Scenario& scenario, const Counter& own_bytes);

  Steps steps(const Statements& statements, const MessagesOf& messages_of) const;

  /// Adds the messages to the figures. They are expected ones, since a run may see few.
  void finish(const Statements& statements, const MessagesOf& messages_of, Outcome& outcome) const;

  Burden burden(const Outcome& outcome) const {
    return {.written_bytes_per_s = outcome.per_s(own_bytes_)};
  }

 private:
  struct Destination {
    double message_bytes;  ///< Besides its text.
    double detail_bytes;   ///< Besides that of a DETAIL line.
    bool has_fields;       ///< And so escapes its texts.

    double bytes_of(const Messages& messages) const {
      return (messages.count * message_bytes) + messages.text_bytes +
             (messages.details * detail_bytes) + messages.detail_bytes;
    }
  };

  Step write(const Costs& costs, double bytes) const;

  const Counter& own_bytes_;
  bool has_reader_;
  std::vector<Destination> destinations_;
};

}  // namespace pgstatsim::monitoring
