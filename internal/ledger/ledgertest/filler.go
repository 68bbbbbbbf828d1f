package ledgertest

// Background is 1.6 KB that a user might write before a request. It asks for nothing.
const Background = "For context, the product began eight years ago as an internal tool of a regional wholesaler. " +
	"It was spun out as a company three years later, and today it has about four hundred customers. " +
	"Most of them are small distributors with a single warehouse and a handful of staff. " +
	"The team is spread over three time zones, and the weekly meeting is on Tuesdays. " +
	"Traffic is heaviest on Monday mornings and at the end of each quarter. " +
	"The oldest parts were written by a contractor who has long since moved on. " +
	"There was a redesign last spring, which most people seem to like. " +
	"Our largest customer is a chain of garden centres in the north of the country. " +
	"Support questions arrive by telephone more often than one would expect. " +
	"The office moved in the autumn, and the new building is closer to the station. " +
	"Two colleagues joined in the summer, and both came from larger firms. " +
	"The finance department has its own system, which is older than ours. " +
	"Historically the busiest month has been November, followed by March. " +
	"A competitor was bought by a bank last year and has been quiet ever since. " +
	"Management is mostly interested in retention at the moment. " +
	"The annual survey had a response rate of roughly a third, which is typical for the trade. " +
	"People in the warehouses generally use tablets, while the buyers prefer laptops. " +
	"None of this is urgent, and it is only here so that the picture is clear. " +
	"The founders still own the majority of the shares, and one of them sits in the same room as the developers. " +
	"That is roughly where things stand today."

// Report is seven sentences that an agent might write before its point. They claim and admit nothing.
const Report = "The project follows a conventional layout. Its modules are small and have descriptive names. " +
	"The configuration lives at the top level. Most functions have short comments. " +
	"The style is consistent throughout. The history goes back several years. The licence is a permissive one."
